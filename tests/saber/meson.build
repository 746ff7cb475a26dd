# The flags of one back end for each form of the code.
saber_test_args = {}
foreach name : ['ref', 'neon', 'avx2', 'avx512', 'wasm-simd']
  if name in backend_args
    saber_test_args += {name: backend_args[name] + ['-DFEATURES=(@0@)'.format(backends[name]['features'])]}
  endif
endforeach

foreach name, flags : saber_test_args
  c_tests += [['pack-' + name, files('pack_test.c', 'main.c'), flags]]
endforeach

foreach ring, row : rings
  foreach name, flags : saber_test_args
    if 'ntt' in multipliers and row['log_q'] > 0 and ring + '-' + name.underscorify() in ring_units
      sources = [files('ntt_bounds_test.c', 'main.c'), ntt_tables, ntt_tables_16, ntt_tables_x86]
      c_tests += [[f'ntt-bounds-@ring@-@name@', sources, flags + ring_args[ring]]]
    endif
  endforeach
endforeach

if 'saber-ref' in ring_units
  c_tests += [['saber-malformed-key', files('malformed_key_test.c'), backend_args['ref']]]
endif

foreach set_name : ['lightsaber', 'saber', 'firesaber']
  foreach name, flags : saber_test_args
    if f'scheme-@set_name@-@name@' in unit_flags
      args = unit_flags[f'scheme-@set_name@-@name@'] + ['-DFEATURES=(@0@)'.format(backends[name]['features']), '-O1']
      c_tests += [[f'rounding-@set_name@-@name@', files('rounding_test.c', 'main.c'), args]]
    endif
  endforeach
endforeach
