//! Models, tested on a tiny one that a loopback server hands out, and on the real ones.
