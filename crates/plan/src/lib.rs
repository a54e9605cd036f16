//! Internal to tfvalues, with no stable API: Terraform plans, their diffs and their unknowns
