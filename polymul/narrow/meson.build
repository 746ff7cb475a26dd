# Sets `ntru_byte_sources`, {ring: {ISA: sources}}, which define the functions of narrow.h.
ntru_byte_sources = {}
foreach ring_name, ring : rings
  if ring['family'] != 'ntru'
    continue
  endif
  by_folder = {}
  foreach folder, prefix : {'neon': '', 'x86_wasm': 'pairs_'}
    sources = []
    foreach kind : ['bytes', 'trits']
      header = custom_target(output: f'@ring_name@-@prefix@@kind@.h', kwargs: toeplitz[ring_name])
      sources += [files(folder / kind + '.c'), header]
    endforeach
    by_folder += {folder: sources}
  endforeach
  words = by_folder['x86_wasm']
  ntru_byte_sources += {ring_name: {'neon': by_folder['neon'], 'x86': words, 'wasm': words}}
endforeach
