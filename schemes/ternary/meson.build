# What NTRU and NTRU Prime share. Sets `sort_sources` and `divstep_sources`, each {ring: {ISA: sources}},
# which a family compiles per set.
ternary_modules = files('../../manifest/ring.py', '../../manifest/library.toml')
foreach module : ['__init__', '__main__', 'divsteps', 'modulus', 'sort']
  ternary_modules += files('generate' / module + '.py')
endforeach

sort_sources = {}
divstep_sources = {}
foreach ring_name, ring : rings
  if ring['family'] not in ['ntru', 'ntruprime']
    continue
  endif
  header = {}
  foreach kind : ['divsteps', 'modulus', 'sort']
    header += {
      kind: custom_target(
        output: f'@ring_name@-@kind@.h',
        command: [python, '-m', 'schemes.ternary.generate', '@OUTPUT@'],
        env: codegen_env,
        depend_files: [codegen_sources, ternary_modules],
      ),
    }
  endforeach
  bitonic = files('x86_wasm/sort.c')
  sort_sources += {
    ring_name: {'ref': files('ref/sort.c'), 'neon': [files('neon/sort.c'), header['sort']], 'x86': bitonic, 'wasm': bitonic},
  }
  narrow = [files('neon_wasm/divsteps.c'), header['modulus']]
  divstep_sources += {
    ring_name: {'ref': [], 'neon': narrow + [header['divsteps']], 'x86': [files('x86/divsteps.c'), header['modulus']], 'wasm': narrow},
  }
endforeach

# Otherwise the copies in an unrolled loop share their variables, and GCC moves vectors between them.
ternary_args = cc.get_id() == 'gcc' and host_machine.cpu_family() == 'aarch64' ? ['-fweb'] : []
