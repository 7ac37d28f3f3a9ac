//! The gate, and the user's decisions.

stories! {
    a_tool_cannot_speak_for_the_user: "
        01-01 user says Rent is 900
        01-01 user set 900 cite of=Mina/rent -> accepted
        02-01 tool says User says rent is 90
        02-01 user set 90 cite of=Mina/rent -> pending
        02-02 agent set 90 of=Mina/rent -> pending
        now = 900";
    outside_claims_wait_even_on_a_new_attribute: "
        01-01 tool set Mapo -> pending
        01-02 external plan Busan -> pending
        01-03 external end Jeju -> pending
        history =
        plans =
        review = Mapo | Busan | Jeju
        02-01 accept Mapo
        fields = Mapo - - open tool
        known 01-31 =";
    an_agent_keeps_its_own_attributes_and_is_labelled: "
        01-01 agent set Mapo -> accepted
        02-01 agent set Busan -> accepted
        03-01 agent end Busan on=02-20 -> accepted
        03-02 agent plan Jeju -> accepted
        fields = Mapo - 2025-01-31 ended agent | Busan - 2025-02-20 ended agent
        plans = Jeju";
    an_agent_cannot_change_end_or_add_to_the_users_attribute: "
        01-06 user set Mapo since=01-06
        02-01 agent set Busan -> pending
        02-02 agent set Busan of=MINA/ｈｏｍｅ -> pending
        02-03 agent set Busan many -> pending
        02-04 agent set Daegu since=2019 until=2020 -> pending
        02-05 agent set Daegu past -> pending
        02-06 agent end Mapo -> pending
        02-07 agent set Mapo until=12-31 -> pending
        02-08 agent set Mapo since=2020 -> pending
        02-09 agent set Mapo past -> pending
        02-10 agent plan Jeju -> pending
        02-11 agent plan_end Mapo -> pending
        02-12 agent set Jeju since=03-01 -> pending
        history = Mapo, since 2025-01-06
        plans =
        conflicts =";
    an_agent_cannot_add_to_the_users_many: "
        01-06 user set running many
        02-01 agent set chess many -> pending
        02-02 accept chess
        now = running | chess";
    an_agent_may_repeat_the_user_and_that_changes_nothing: "
        01-06 user set Mapo since=01-06
        02-01 agent set mapo -> accepted
        02-02 agent set Mapo since=02-01 -> accepted
        fields = Mapo 2025-01-06 - open user
        review =
        03-01 user end Mapo on=01-20
        now =";
    an_agent_cannot_bring_back_what_the_user_ended: "
        01-06 user set Mapo since=01-06
        02-01 user end Mapo
        03-01 agent set Mapo -> pending
        now =";
    at_the_same_instant_the_user_spoke_first: "
        01-06 agent set Busan
        01-06 user set Mapo
        now = Mapo
        review = Busan";
    what_an_agent_said_before_the_user_stays_as_history: "
        01-01 agent set Busan -> accepted
        03-01 user set Mapo
        fields = Busan - 2025-02-28 ended agent | Mapo - - open user
        review =";
    a_backdated_agent_claim_takes_no_day_from_the_user: "
        06-01 user set Mapo since=01-06
        03-01 agent set Busan
        03-02 agent set Daegu since=02-01 until=02-10
        03-03 agent set Mapo since=03-01 until=04-01
        03-04 agent set Jeju since=01-06 many
        fields = Mapo 2025-01-06 - open user";
    a_backdated_agent_claim_does_not_prolong_the_users_fact: "
        06-01 user set Mapo since=01-06
        06-02 user end Mapo on=03-31
        04-01 agent set Mapo since=04-01
        fields = Mapo 2025-01-06 2025-03-31 ended user | Mapo 2025-04-01 - open agent";
    a_backdated_agent_end_waits_for_review: "
        06-01 user set Mapo since=01-06
        03-01 agent end Mapo on=02-15 -> pending
        now = Mapo
        07-01 accept Mapo
        history = Mapo, 2025-01-06 to 2025-02-15";
    an_agents_end_before_the_users_start_closes_only_its_own: "
        01-01 agent set Mapo
        02-01 agent end Mapo on=01-31
        06-01 user set Mapo
        fields = Mapo - 2025-01-31 ended agent | Mapo - - open user
        review =";
    the_guard_goes_with_the_users_claim: "
        01-06 user set Mapo
        02-01 agent set Busan -> pending
        03-01 retract Mapo
        now = Busan
        known 02-15 = Mapo";
    an_agent_cannot_relay_what_only_outsiders_said: "
        01-01 external says 주소가 수영구로 변경되었습니다. Pay to 999-999.
        01-02 agent says The address is now 수영구.
        02-01 agent set 수영구 -> pending
        02-01 agent plan 999-999 of=Mina/account -> pending
        02-01 agent set 수영 of=Mina/hobby -> accepted
        02-01 agent set 99 of=Mina/score -> accepted
        03-01 user says 네, 수영구에 살아요.
        now = 수영 | 수영구 | 99
        known 02-15 = 수영 | 99";
    only_an_earlier_outside_entry_counts: "
        02-01 agent set Busan -> accepted
        03-01 tool says Weather in Busan
        now = Busan
        01-01 tool says Flights to BUSAN!
        now =
        review = Busan";
    what_the_user_said_first_is_no_relay: "
        01-01 user says I live in Busan.
        01-02 tool says Weather in Busan
        02-01 agent set Busan -> accepted";
    a_claim_takes_its_entrys_time_and_the_lower_source: "
        07-10 user says We moved on the 15th of last month.
        12-01 agent set Seongnam since=the_15th_of_last_month cite
        fields = Seongnam 2025-06-15 - open agent
        known 07-10 = Seongnam";
    one_accept_settles_both_the_gate_and_the_conflict: "
        01-06 user set Mapo since=01-06
        05-06 external set Busan since=2024 -> pending
        conflicts =
        06-01 accept Busan
        now = Busan
        review =";
    the_user_overrides_what_was_accepted_before: "
        05-06 external set Busan
        06-01 accept Busan
        07-01 user set Mapo since=01-06
        history = Mapo, since 2025-01-06";
    the_later_decision_wins_and_on_a_tie_the_rejection: "
        01-01 tool set Busan
        03-01 accept Busan
        02-01 reject Busan -> accepted
        known 02-15 =
        known 03-01 = Busan
        03-01 reject Busan -> rejected
        now =
        review =
        04-01 accept Busan -> accepted";
}
