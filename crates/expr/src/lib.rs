//! Internal to tfvalues, with no stable API: Terraform's values, expressions and functions
