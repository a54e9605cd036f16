//! Internal to tfvalues, with no stable API: charts, values and rendering
