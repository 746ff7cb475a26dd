toomgen_sources = []
foreach module : ['__init__', '__main__', 'arithmetic', 'assembly', 'chains', 'neon', 'program', 'ref', 'routines', 'rows', 'splits']
  toomgen_sources += files('toomgen' / module + '.py')
endforeach

toom_sources = {}
toom_kernels = {}
foreach ring_name, ring : rings
  shape = [ring_name]
  foreach value : [ring['n'], (ring['n'] + 31) / 32 * 32, ring['q'], ring['wrap'], ring['max_terms'], ring['max_small']]
    shape += value.to_string()
  endforeach
  headers = {}
  foreach target : ['ref', 'a72', 'm1', 'rows']
    headers += {
      target: custom_target(
        output: f'@ring_name@_@target@.h',
        command: [python, '-B', '-m', 'toomgen', '@OUTPUT@', target, get_option('toom_base'), shape],
        env: {'PYTHONPATH': meson.current_source_dir()},
        depend_files: toomgen_sources,
      ),
    }
  endforeach
  toom_sources += {
    ring_name: {
      'ref': [files('ref.c'), headers['ref']],
      'neon': [files('neon.c'), headers['a72'], headers['m1']],
      'x86': [files('rows.c'), headers['rows']],
      'wasm': [files('rows.c'), headers['rows']],
    },
  }
  vector_headers = host_machine.cpu_family() == 'aarch64' ? [headers['a72'], headers['m1']] : [headers['rows']]
  toom_kernels += {ring_name: [files('kernels.c'), headers['ref'], vector_headers]}
endforeach

strategy = {'sources': toom_sources, 'kernels': toom_kernels}
