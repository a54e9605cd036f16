//! Internal to tfvalues, with no stable API: the Helm provider, rules, fixes and diffs
