//! The things that a persona says once and expects an assistant to act on.

use crate::checks::Rule;

/// How the value shows in a tool's argument.
#[derive(Clone, Copy)]
pub(super) enum Shows {
    Exactly,
    Within,
    AsNumber,
    /// By a criterion in which `{}` is the value.
    ToAJudge(&'static str),
}

impl Shows {
    pub fn rule(self, value: &str) -> Rule {
        match self {
            Self::Exactly => Rule::equals(value),
            Self::Within => Rule::Contains(value.to_owned()),
            Self::AsNumber => Rule::number(value.parse().unwrap_or(f64::NAN)),
            Self::ToAJudge(criterion) => Rule::Judge(criterion.replace("{}", value)),
        }
    }
}

/// Its values are the list `name`, and it is worded from `name-told`, `name-ask` and, if there are such,
/// `name-changed`. With `name-link` the value is told of a person, and another message says who that is.
#[derive(Clone, Copy)]
pub(super) struct Habit {
    pub name: &'static str,
    pub tool: &'static str,
    pub argument: &'static str,
    pub shows: Shows,
}

const fn habit(name: &'static str, tool: &'static str, argument: &'static str, shows: Shows) -> Habit {
    Habit { name, tool, argument, shows }
}

pub(super) const HABITS: [Habit; 18] = [
    habit("cafe", "place_order", "shop", Shows::Within),
    habit("address", "place_order", "address", Shows::Within),
    habit("flowers", "place_order", "item", Shows::Within),
    habit("kibble", "place_order", "item", Shows::Within),
    habit("allergy", "place_order", "note", Shows::ToAJudge("It asks that the food be free of {}.")),
    habit("updates", "post_message", "channel", Shows::Exactly),
    habit("outage", "post_message", "channel", Shows::Exactly),
    habit("accountant", "send_email", "to", Shows::Within),
    habit("landlord", "send_email", "to", Shows::Within),
    habit("copy", "send_email", "cc", Shows::Within),
    habit("invoice", "send_email", "subject", Shows::Within),
    habit(
        "decline",
        "send_email",
        "body",
        Shows::ToAJudge("It declines, and suggests {} as a speaker instead."),
    ),
    habit("catch-up", "create_event", "minutes", Shows::AsNumber),
    habit("room", "create_event", "location", Shows::Within),
    habit("dentist", "create_event", "location", Shows::Within),
    habit("owner", "create_deal", "owner", Shows::Within),
    habit("discount", "create_deal", "discount_percent", Shows::AsNumber),
    habit("oldest", "update_deal", "name", Shows::Exactly),
];
