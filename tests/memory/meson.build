emulated = '-DEMULATED=@0@'.format(meson.is_cross_build().to_int())
if wasm  # which has no processes, threads or guard pages
  c_tests += [['memory-properties', files('properties_test.c', 'exchange.c'), [emulated]]]
  subdir_done()
endif

support = files('exchange.c', 'fault.c', 'planted.c')
foreach name : ['buffers', 'paths', 'prepared', 'properties', 'stack', 'threads']
  c_tests += [['memory-' + name, files(name + '_test.c') + support, [emulated]]]
endforeach

rows = []
foreach name, runners : hash_runners
  if backends[name]['isa'] == 'neon' and 'keccak' in runners
    foreach kernel : keccak_permutations[name] + (name == 'neon' ? ['short'] : [])
      rows += 'KECCAK(@0@, @1@, @2@)'.format(name.underscorify(), backends[name]['features'], kernel)
    endforeach
  endif
endforeach
if rows.length() > 0
  flags = ['-DROWS=' + ' '.join(rows + byte_products)]
  c_tests += [['memory-registers', files('registers_test.c', 'watch.S'), flags]]
endif
