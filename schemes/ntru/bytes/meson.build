# Sets `ntru_byte_sources`, {ring: {ISA: sources}}, which define the functions of product.h.
ntru_byte_sources = {}
foreach ring_name, ring : rings
  if ring['family'] != 'ntru'
    continue
  endif
  by_isa = {}
  foreach isa, kinds : {'neon': ['bytes', 'trits'], 'x86': ['pairs_bytes', 'pairs_trits']}
    sources = []
    foreach kind : kinds
      sources += [files(kind + '.c'), custom_target(output: f'@ring_name@-@kind@.h', kwargs: toeplitz[ring_name])]
    endforeach
    by_isa += {isa: sources}
  endforeach
  ntru_byte_sources += {ring_name: by_isa + {'wasm': by_isa['x86']}}
endforeach
