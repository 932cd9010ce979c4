//! What a load of the edited project shows that fixes do.

#[derive(Default, Clone, PartialEq)]
pub(super) struct Effect {
    pub saves_tokens: isize,
    pub saves_ondemand_tokens: isize,
    pub saves_install_tokens: Option<isize>,
    /// The doubts that the measurement raises.
    pub doubts: Vec<String>,
}

impl Effect {
    pub fn has_doubts(&self) -> bool {
        !self.doubts.is_empty()
    }
}

/// The effects of fixes that were measured together.
pub(super) struct Effects {
    /// The effect of each fix, in their order.
    pub each: Vec<Effect>,
    /// What can be put down to none of several fixes, such as a listing that goes over its budget.
    pub shared: Effect,
}

impl Effects {
    /// Whether the fixes can't yet be taken as they are, each with its own effect.
    pub fn need_another_load(&self) -> bool {
        self.shared != Effect::default() || self.each.iter().any(Effect::has_doubts)
    }

    /// Settles the shared effect without another load: any doubt counts against all fixes, and the first gets the tokens.
    pub fn share_out(&mut self) {
        let shared = std::mem::take(&mut self.shared);
        let any_doubt = self.each.iter().chain([&shared]).find_map(|effect| effect.doubts.first());
        let doubt = any_doubt.map(|doubt| format!("It was measured with other fixes, and this holds for one: {doubt}"));
        for effect in self.each.iter_mut().filter(|effect| !effect.has_doubts()) {
            effect.doubts.extend(doubt.clone());
        }
        self.each[0].saves_tokens += shared.saves_tokens;
        self.each[0].saves_ondemand_tokens += shared.saves_ondemand_tokens;
        if let Some(tokens) = shared.saves_install_tokens {
            *self.each[0].saves_install_tokens.get_or_insert(0) += tokens;
        }
    }
}
