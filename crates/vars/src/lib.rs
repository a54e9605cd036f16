//! Internal to tfvalues, with no stable API: input variables, their repairs and encodings
