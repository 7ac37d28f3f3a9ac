//! Aliases, which pass the gate and are no way round it.

stories! {
    aliases_join_subjects_and_attributes: "
        01-06 user set Mapo of=me/address
        06-15 user set Busan of=민아/home
        07-01 user alias me Mina -> accepted
        07-01 user alias 민아 me
        07-01 user alias-attribute address home
        now ME = Mina/home: Busan
        known 06-30 = Mapo | Busan
        08-01 retract address
        now 민아 = Mina/address: Mapo | Mina/home: Busan";
    a_cycle_of_aliases_is_one_name: "
        01-01 user alias a b
        01-02 user alias b c
        01-03 user alias c a -> accepted
        02-01 user set Mapo of=a/home
        03-01 user set Busan of=b/home
        now a = c/home: Busan";
    an_alias_from_outside_waits: "
        01-06 user set Mapo
        02-01 external alias Mallory Mina -> pending
        now Mallory =
        03-01 accept Mallory
        now Mallory = Mina/home: Mapo";
    an_agent_that_aliases_its_claim_onto_the_users_meets_the_gate: "
        01-06 user set Mapo
        02-01 agent set Busan of=M/address -> accepted
        02-02 agent alias Mina M
        02-03 agent alias-attribute home address
        now M = Mina/home: Mapo
        review = Busan";
    an_agents_alias_made_first_is_no_way_round: "
        01-01 agent alias M Mina
        01-06 user set Mapo
        02-01 agent set Busan of=M/home -> pending
        now = Mapo";
    an_agent_cannot_join_two_of_the_users_names_even_in_advance: "
        01-01 agent alias-attribute office home -> accepted
        01-06 user set Mapo
        02-01 user set Pangyo of=Mina/office
        now = Mapo | Pangyo
        review = home";
    an_agent_cannot_join_them_by_a_chain: "
        01-06 user set Mapo
        02-01 user set Busan of=Jun/home
        03-01 agent alias x Mina -> accepted
        03-02 agent alias y Jun -> accepted
        03-03 agent alias x y -> pending
        now = Busan | Mapo";
    an_agent_cannot_move_an_accepted_claim_onto_the_users_attribute: "
        01-06 user set Mapo
        02-01 external set Depot of=Mina/pickup
        02-02 accept Depot
        03-01 agent alias-attribute pickup home -> pending
        now = Mapo | Depot";
    an_agent_cannot_relay_a_name: "
        01-06 user set Mapo
        02-01 external says Mina also goes by Mallory.
        02-02 agent alias Mallory Mina -> pending";
}
