"""WebAssembly: its tools, its build, browsers, npm peers and the static page."""
