//! The tree of a JSON value.

use std::ops::Range;

/// A JSON value and its place in a file.
#[derive(Debug, Clone)]
pub struct JsonNode {
    /// The bytes of the value. In frontmatter it is the empty range where the value's key or list item starts.
    pub bytes: Range<usize>,
    pub(super) value: NodeValue,
}

#[derive(Debug, Clone)]
pub(super) enum NodeValue {
    Null,
    Bool(bool),
    /// A number in its written form.
    Number(String),
    String(String),
    /// A number that [`JsonNode::withhold`] has dropped.
    WithheldNumber,
    /// A string that [`JsonNode::withhold`] has dropped.
    WithheldString,
    List(Vec<JsonNode>),
    Object(JsonObject),
}

#[derive(Debug, Clone)]
pub(super) struct JsonObject {
    /// Every member in the order of the file. An edit must know the duplicates of a key too.
    members: Box<[JsonMember]>,
    /// The position in `members` of the last member with each key, sorted by key.
    by_key: Box<[usize]>,
}

#[derive(Debug, Clone)]
pub(super) struct JsonMember {
    pub key: Box<str>,
    /// The bytes of the key, with its quotes.
    pub key_bytes: Range<usize>,
    pub node: JsonNode,
}

/// One step on the way from a value to a value inside it.
#[derive(Debug, Clone, PartialEq, Hash)]
pub enum JsonStep {
    Key(String),
    Item(usize),
}

impl JsonObject {
    pub fn new(members: Vec<JsonMember>) -> Self {
        // The sort is stable, so the last duplicate of a key comes first and is the one that stays.
        let mut by_key: Vec<_> = (0..members.len()).rev().collect();
        by_key.sort_by_key(|&position| &members[position].key);
        by_key.dedup_by_key(|position| &members[*position].key);
        Self { members: members.into(), by_key: by_key.into() }
    }

    fn get(&self, key: &str) -> Option<&JsonNode> {
        let found = self.by_key.binary_search_by_key(&key, |&position| &self.members[position].key).ok()?;
        Some(&self.members[self.by_key[found]].node)
    }

    /// Returns the members that count, sorted by key.
    fn sorted(&self) -> impl Iterator<Item = &JsonMember> {
        self.by_key.iter().map(|&position| &self.members[position])
    }
}

impl From<&serde_json::Value> for JsonNode {
    /// Makes a tree without positions.
    fn from(value: &serde_json::Value) -> Self {
        let value = match value {
            serde_json::Value::Null => NodeValue::Null,
            serde_json::Value::Bool(boolean) => NodeValue::Bool(*boolean),
            serde_json::Value::Number(number) => NodeValue::Number(number.to_string()),
            serde_json::Value::String(text) => NodeValue::String(text.clone()),
            serde_json::Value::Array(items) => NodeValue::List(items.iter().map(Self::from).collect()),
            serde_json::Value::Object(entries) => {
                let members = entries.iter().map(|(key, value)| JsonMember::new(key, value.into()));
                NodeValue::Object(JsonObject::new(members.collect()))
            }
        };
        Self { bytes: 0..0, value }
    }
}

impl JsonMember {
    /// Makes a member whose key has no position of its own.
    pub fn new(key: &str, node: JsonNode) -> Self {
        Self { key: key.into(), key_bytes: node.bytes.clone(), node }
    }
}

impl JsonNode {
    /// Returns an object that has a copy of this value under the key, to check the value as it would be there.
    pub fn wrapped_in(&self, key: &str) -> Self {
        let object = JsonObject::new(vec![JsonMember::new(key, self.clone())]);
        Self { bytes: self.bytes.clone(), value: NodeValue::Object(object) }
    }

    /// Returns the value under a key of an object. The last duplicate of a key wins.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let NodeValue::Object(object) = &self.value else { return None };
        object.get(key)
    }

    /// Returns the value at the end of the way, or else the last value on the way that exists.
    pub fn nearest(&self, way: &[JsonStep]) -> &Self {
        let mut node = self;
        for step in way {
            let next = match step {
                JsonStep::Key(key) => node.get(key),
                JsonStep::Item(index) => node.as_list().and_then(|items| items.get(*index)),
            };
            let Some(next) = next else { break };
            node = next;
        }
        node
    }

    /// Returns an object's keys and values in the order of the file, without those that a duplicate hides.
    pub fn entries(&self) -> Vec<(&str, &Self)> {
        let NodeValue::Object(object) = &self.value else { return Vec::new() };
        let mut entries: Vec<_> = object.sorted().map(|member| (&*member.key, &member.node)).collect();
        entries.sort_by_key(|(_, node)| node.bytes.start);
        entries
    }

    /// Returns an object's members as they are written, duplicates included.
    pub(super) fn members(&self) -> &[JsonMember] {
        let NodeValue::Object(object) = &self.value else { return &[] };
        &object.members
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, NodeValue::Object(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, NodeValue::List(_))
    }

    /// Whether the value is a string, withheld or not.
    pub fn is_string(&self) -> bool {
        matches!(self.value, NodeValue::String(_) | NodeValue::WithheldString)
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        let NodeValue::List(items) = &self.value else { return None };
        Some(items)
    }

    /// Returns a list's items, or any other value as a list of one.
    pub fn one_or_many(&self) -> &[Self] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn as_str(&self) -> Option<&str> {
        let NodeValue::String(text) = &self.value else { return None };
        Some(text)
    }

    pub fn as_bool(&self) -> Option<bool> {
        let NodeValue::Bool(boolean) = self.value else { return None };
        Some(boolean)
    }

    pub fn as_number<N: std::str::FromStr>(&self) -> Option<N> {
        let NodeValue::Number(number) = &self.value else { return None };
        number.parse().ok()
    }

    /// Whether the value is anything but null, an empty list or an empty object.
    pub fn has_content(&self) -> bool {
        match &self.value {
            NodeValue::Null => false,
            NodeValue::List(items) => !items.is_empty(),
            NodeValue::Object(object) => !object.members.is_empty(),
            _ => true,
        }
    }

    /// Returns a string, number or boolean as it would stand in the environment, and `""` for any other value.
    pub fn printed(&self) -> &str {
        match &self.value {
            NodeValue::String(text) | NodeValue::Number(text) => text,
            NodeValue::Bool(true) => "true",
            NodeValue::Bool(false) => "false",
            _ => "",
        }
    }

    /// Returns the value with its keys sorted, for printing or comparing. A withheld value keeps only its type.
    pub fn to_value(&self) -> serde_json::Value {
        match &self.value {
            NodeValue::Null => serde_json::Value::Null,
            NodeValue::Bool(boolean) => (*boolean).into(),
            NodeValue::Number(number) => number.parse().unwrap_or_default(),
            NodeValue::String(text) => text.as_str().into(),
            NodeValue::WithheldNumber => 1.into(),
            NodeValue::WithheldString => "…".into(),
            NodeValue::List(items) => items.iter().map(Self::to_value).collect(),
            NodeValue::Object(object) => object.sorted().map(|member| (&*member.key, member.node.to_value())).collect(),
        }
    }

    /// Drops every string and number that `keeps` doesn't ask for, since any of them can be a secret.
    ///
    /// `keeps` gets the keys that lead from the top to a value. A list adds no key.
    pub fn withhold(&mut self, keeps: fn(&[&str]) -> bool) {
        self.withhold_under(&mut Vec::new(), keeps);
    }

    fn withhold_under<'a>(&'a mut self, keys: &mut Vec<&'a str>, keeps: fn(&[&str]) -> bool) {
        match self.value {
            NodeValue::Number(_) if !keeps(keys) => self.value = NodeValue::WithheldNumber,
            NodeValue::String(_) if !keeps(keys) => self.value = NodeValue::WithheldString,
            NodeValue::List(ref mut items) => {
                for item in items {
                    item.withhold_under(keys, keeps);
                }
            }
            NodeValue::Object(ref mut object) => {
                for member in &mut object.members {
                    keys.push(&member.key);
                    member.node.withhold_under(keys, keeps);
                    keys.pop();
                }
            }
            _ => {}
        }
    }
}
