# Sets `narrow_sources`, {ring: {ISA: sources}}, which define the functions of narrow.h.
narrow_sources = {}
foreach ring_name, ring : rings
  if ring['family'] not in ['ntru', 'ntruprime']
    continue
  endif
  by_isa = {}
  foreach key, kinds : {'neon': '@0@-a72', 'neon-sha3': '@0@-m1', 'x86': 'pairs_@0@'}
    folder = key == 'x86' ? 'x86_wasm' : 'neon'
    sources = []
    foreach kind : ring['wrap'] == 1 ? ['bytes', 'trits'] : ['trits']
      header = custom_target(output: ring_name + '-' + kinds.format(kind) + '.h', kwargs: toeplitz[ring_name])
      sources += [files(folder / kind + '.c'), header]
    endforeach
    by_isa += {key: sources}
  endforeach
  narrow_sources += {ring_name: by_isa + {'wasm': by_isa['x86']}}
endforeach
