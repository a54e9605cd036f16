//! Internal to tfvalues, with no stable API: Terraform's modules, evaluated on demand
