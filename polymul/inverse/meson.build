# Sets `inverse_sources`, {ring: {ISA: sources}}, which define the functions of inverse.h.
inverse_sources = {}
foreach ring_name, ring : rings
  if ring['family'] != 'ntruprime'
    continue
  endif
  by_lanes = {}
  foreach lanes : ['8', '16']
    header = custom_target(
      output: f'@ring_name@-jumps-@lanes@.h',
      command: [python, '-m', 'polymul.inverse.generate', '@OUTPUT@', ring_name, lanes],
      env: codegen_env,
      depend_files: [general_writing['depend_files'], 'generate/__main__.py'],
    )
    by_lanes += {lanes: [files('vector/invert.c'), header]}
  endforeach
  by_isa = {'ref': files('ref/invert.c'), 'neon': by_lanes['8'], 'wasm': by_lanes['8'], 'x86': by_lanes['16']}
  inverse_sources += {ring_name: by_isa}
endforeach
