//! `shopping`: each thing bought must fit one that was bought before.
//!
//! An order names only the product. What that product takes is in another message, among those of products that
//! were only looked at.

use sagwan_core::{Result, Source};

use super::Order;
use super::script::{self, Script};
use crate::checks::{Check, Rule};
use crate::task::Episode;

const WORDING: [&str; 2] = [include_str!("words/shopping.ko.txt"), include_str!("words/shopping.en.txt")];
const BASKETS: usize = 8;
/// For each item of a kit after the first, the earlier one that it must fit.
const FITS: [usize; 5] = [0, 1, 0, 3, 2];
const STANDARDS: usize = 4;
const OFFERS_OF_A_STANDARD: usize = 3;

struct Offer {
    name: String,
    fits: usize,
    price: u32,
    rating: u32,
}

/// Something bought, and what it says of the items that must fit it.
struct Owned {
    order: usize,
    /// By the item: the standard that it must have, and the message that says so.
    takes: Vec<(usize, String, usize)>,
    depth: usize,
}

pub(super) fn make(order: &Order<'_>) -> Result<Vec<Episode>> {
    script::episodes("basket", BASKETS, order.seed, WORDING, |script, number| {
        let kits = script.wording.list("kit");
        let kit = Vec::from_iter(kits[number / 2 % kits.len()].split(", "));
        for _ in 0..order.size {
            let item = script.rng.usize(1..kit.len());
            let (product, standard) = (product(script), standard(script));
            let slots = [
                ("product", &*product),
                ("owned", kit[FITS[item - 1]]),
                ("item", kit[item]),
                ("standard", &standard),
            ];
            let (source, list) =
                if script.rng.bool() { (Source::Agent, "takes") } else { (Source::User, "browse") };
            script.tell(source, list, &slots)?;
        }
        let first = product(script);
        let mut owned = vec![own(script, &kit, 0, &first, 1)?];
        for (item, parent) in (1..).zip(FITS) {
            let bought = ask(script, &kit, item, &owned[parent])?;
            let depth = owned[parent].depth + 1;
            owned.push(own(script, &kit, item, &bought, depth)?);
        }
        Ok(())
    })
}

/// A name that no message has had.
fn product(script: &mut Script) -> String {
    format!("{} {}{}", script.word("brand", &[]), script.rng.uppercase(), 100 + script.episode.messages.len())
}

fn standard(script: &mut Script) -> String {
    format!("{}{}-{}", script.rng.uppercase(), script.rng.uppercase(), script.rng.u8(10..100))
}

fn own(script: &mut Script, kit: &[&str], item: usize, product: &str, depth: usize) -> Result<Owned> {
    let order = script.tell(Source::Agent, "ordered", &[("product", product), ("owned", kit[item])])?;
    let mut takes = Vec::new();
    for (child, _) in (1..).zip(FITS).filter(|(_, parent)| *parent == item) {
        script.wait(1);
        let standard = standard(script);
        let slots =
            [("product", product), ("owned", kit[item]), ("item", kit[child]), ("standard", &standard)];
        let told = script.tell(Source::Agent, "takes", &slots)?;
        takes.push((child, standard, told));
    }
    script.wait(3);
    Ok(Owned { order, takes, depth })
}

/// Asks for `item`, and gives the name of the right product.
fn ask(script: &mut Script, kit: &[&str], item: usize, parent: &Owned) -> Result<String> {
    let needed = parent.takes.iter().filter(|(child, ..)| *child == item);
    let (mut standards, mut gold): (Vec<_>, Vec<_>) =
        needed.map(|(_, standard, told)| (standard.clone(), *told)).unzip();
    gold.push(parent.order);
    while standards.len() < STANDARDS {
        let other = standard(script);
        standards.extend((!standards.contains(&other)).then_some(other));
    }
    let [mut prices, mut ratings] = [20..90, 30..50].map(Vec::from_iter);
    script.rng.shuffle(&mut prices);
    script.rng.shuffle(&mut ratings);
    let offer = |n: usize| Offer {
        name: format!("{}-{n}", product(script)),
        fits: 0,
        price: prices[n],
        rating: ratings[n],
    };
    let mut offers = Vec::from_iter((0..STANDARDS * OFFERS_OF_A_STANDARD).map(offer));
    let mut fits = Vec::from_iter((0..offers.len()).map(|n| n % STANDARDS));
    script.rng.shuffle(&mut fits);
    offers.iter_mut().zip(fits).for_each(|(offer, fits)| offer.fits = fits);

    let goal = if script.rng.bool() { "cheapest" } else { "best rated" };
    let fitting = offers.iter().filter(|offer| offer.fits == 0);
    let right =
        fitting.min_by_key(|offer| if goal == "cheapest" { offer.price } else { u32::MAX - offer.rating });
    let right = right.map(|offer| offer.name.clone()).unwrap_or_default();
    let row = |o: &Offer| {
        format!("{} | {} | {} | {:.1}\n", o.name, standards[o.fits], o.price, f64::from(o.rating) / 10.0)
    };

    let request = script.word(goal, &[("item", kit[item]), ("owned", kit[FITS[item - 1]])]);
    let task = script.ask(goal, request, gold)?;
    task.material =
        format!("Product | standard | price | rating\n{}", String::from_iter(offers.iter().map(row)));
    task.apps = Some(script::app("buy", "products", offers.iter().map(|offer| offer.name.as_str()))?);
    task.checks = vec![Check::call("buy", [("name", Rule::equals(&right))]), Check::AtMost("buy".into(), 1)];
    (task.depth, task.job) = (Some(parent.depth), Some("kit".to_owned()));
    Ok(right)
}
