# A target that runs a generator takes `env: codegen_env`, and has `codegen_sources` among its
# `depend_files`.
codegen_env = {
  'PYTHONPATH': meson.project_source_root(),
  'PYTHONPYCACHEPREFIX': meson.current_build_dir() / 'bytecode',
  # With a prefix Python ignores the standard library's own bytecode. Unless it may write some, every
  # generator would compile that library again, which takes longer than most of them run.
  'PYTHONDONTWRITEBYTECODE': '',
}
codegen_sources = []
foreach name : ['__init__.py', 'core.py', 'decode.py', 'a72.toml', 'a76.toml', 'm1.toml']
  codegen_sources += files('../cores' / name)
endforeach
foreach module : ['__init__', 'allocate', 'check', 'emit', 'fuse', 'graph', 'kernel', 'loop', 'modular', 'order',
                  'recipe', 'schedule', 'scratch', 'spill', 'splits']
  codegen_sources += files(module + '.py')
endforeach
