//! Empty: cargo builds the C libraries of the dependencies, and kemrank links those itself.
