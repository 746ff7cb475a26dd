# Sets `narrow_sources`, {ring: {ISA: sources}}, which define the functions of narrow.h.
narrow_sources = {}
foreach ring_name, ring : rings
  if ring['family'] not in ['ntru', 'ntruprime']
    continue
  endif
  by_isa = {}
  foreach key, kinds : {'neon': '@0@-a72', 'neon-sha3': '@0@-m1', 'wasm': 'pairs_@0@'}
    sources = {}
    foreach kind : ring['wrap'] == 1 ? ['bytes', 'trits'] : ['trits']
      header = custom_target(output: ring_name + '-' + kinds.format(kind) + '.h', kwargs: toeplitz[ring_name])
      folder = key == 'wasm' ? {'bytes': 'x86_wasm', 'trits': 'wasm'}[kind] : 'neon'
      sources += {kind: [files(folder / kind + '.c'), header]}
    endforeach
    by_isa += {key: [sources.get('bytes', []), sources['trits']]}
    if key == 'wasm'
      by_isa += {'x86': [sources.get('bytes', []), files('x86/trits.c')]}
    endif
  endforeach
  narrow_sources += {ring_name: by_isa}
endforeach
