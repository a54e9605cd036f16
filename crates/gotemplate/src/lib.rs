//! Internal to tfvalues, with no stable API: Go templates and Sprig, with tracing
