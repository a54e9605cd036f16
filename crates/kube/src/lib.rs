//! Internal to tfvalues, with no stable API: Kubernetes object validation
