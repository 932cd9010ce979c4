//! One conversation's window, as it changes from request to request.
//!
//! A request only moves a counter. A thing is charged when its size changes, for all requests since the last time.

/// One number for current models, and one for older ones.
pub(super) type ByFamily = [usize; 2];

pub(super) struct Window {
    /// By the thing's position in its digest.
    places: Vec<Place>,
    pub requests: ByFamily,
    latest_request: u32,
}

#[derive(Clone, Default)]
struct Place {
    in_prompt: ByFamily,
    in_conversation: ByFamily,
    charged_up_to: ByFamily,
    carried: Carried,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Carried {
    pub requests: usize,
    pub total_tokens: usize,
    /// The time of the last of them.
    pub until: u32,
}

/// Rounded. `None` with no request.
pub(super) fn per_request(total_tokens: usize, requests: usize) -> Option<usize> {
    (total_tokens + requests / 2).checked_div(requests)
}

impl Window {
    pub fn new(things: usize) -> Self {
        Self { places: vec![Place::default(); things], requests: [0, 0], latest_request: 0 }
    }

    pub fn send(&mut self, time: u32, is_older_model: bool) {
        self.requests[usize::from(is_older_model)] += 1;
        self.latest_request = time;
    }

    pub fn attach(&mut self, thing: u32, tokens: [u32; 2]) {
        add(&mut self.charged(thing as usize).in_conversation, tokens);
    }

    pub fn add_to_prompt(&mut self, thing: u32, tokens: [u32; 2]) {
        add(&mut self.charged(thing as usize).in_prompt, tokens);
    }

    pub fn compact(&mut self) {
        (0..self.places.len()).for_each(|thing| self.charged(thing).in_conversation = [0, 0]);
    }

    pub fn clear_prompt(&mut self) {
        (0..self.places.len()).for_each(|thing| self.charged(thing).in_prompt = [0, 0]);
    }

    /// For each thing, in order.
    pub fn close(mut self) -> impl Iterator<Item = Carried> {
        (0..self.places.len()).map(move |thing| self.charged(thing).carried)
    }

    fn charged(&mut self, thing: usize) -> &mut Place {
        let place = &mut self.places[thing];
        for family in [0, 1] {
            let tokens = place.in_prompt[family] + place.in_conversation[family];
            let requests = self.requests[family] - place.charged_up_to[family];
            if tokens > 0 && requests > 0 {
                place.carried.requests += requests;
                place.carried.total_tokens += tokens * requests;
                place.carried.until = self.latest_request;
            }
        }
        place.charged_up_to = self.requests;
        place
    }
}

fn add(size: &mut ByFamily, tokens: [u32; 2]) {
    *size = [0, 1].map(|family| size[family] + tokens[family] as usize);
}
