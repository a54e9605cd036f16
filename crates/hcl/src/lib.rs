//! Internal to tfvalues, with no stable API: an HCL parser with exact spans
