# A family's folder sets `family`, a dictionary with these keys:
#   submitted  the multiplier of the submission's reference code
#   sources    {ISA: sources}, compiled per set and back end; they define KR_SET_NAME(scheme)
#   shared     optional, {ISA: sources} or {ring: {ISA: sources}}, compiled per ring and back end
#   kernels    optional, sources that define KR_SET_NAME(kernels)
#   extended   optional, true if `sources` or `shared` use extensions that a borrowing back end has
#   sets       {name: {ring, level, hash, args, fastest}}, where `hash` names a runner and
#              `fastest` maps a back end or an ISA to its default multiplier. A set may add
#              `headers`, {ISA: generated headers that its sources include}.
families = {}
foreach name : ['kyber', 'saber', 'ntru']
  subdir(name)
  families += {name: family}
endforeach

foreach name, flags : backend_args
  units += [[f'wipe-stack-@name@', files('../common/wipe_stack.c'), flags]]
endforeach

ring_units = []
listed = []
compiled = []
foreach family_name, family : families
  foreach set_name, set : family['sets']
    if get_option('sets').length() > 0 and set_name not in get_option('sets')
      continue
    endif
    ring = set['ring']

    foreach name, strategy : multipliers
      absent = strategy.get('absent', {})
      reason = absent.get(ring, absent.get(family_name, ''))
      if reason != ''
        implementation_rows += f'KR_ABSENT("@set_name@", "@name@", "@reason@")'
      endif
    endforeach

    foreach backend_name, unused : backend_args  # in order of preference; keys() would sort them
      backend = backends[backend_name]
      isa = backend['isa']
      if isa not in family['sources'] or set['hash'] not in hash_runners[backend_name]
        continue
      endif
      features = backend['features']
      # The back ends whose multipliers and whose scheme this one runs.
      lender = backend.get('borrows', backend_name)
      owner = family.get('extended', false) ? backend_name : lender
      token = owner.underscorify()
      ring_flags = all_backend_args[owner] + ring_args[ring]
      set_flags = ring_flags + set['args'] + ['-DKR_SET=' + set_name.underscorify()]
      set_symbol = 'kr_@0@_@1@'.format(set_name.underscorify(), token)

      # Sets that share a ring share its units, and the first of them lists its kernels.
      shared = family.get('shared', {})
      shared = shared.get(ring, shared).get(isa, [])
      if ring == 'kyber'
        shared += kyber_domain_sources[isa]
      endif
      if f'@ring@-@token@' not in ring_units and shared.length() > 0
        units += [[f'shared-@ring@-@token@', shared, ring_flags]]
      endif
      ring_units += f'@ring@-@token@'
      first_of_ring = f'@ring@ @backend_name@' not in listed
      listed += f'@ring@ @backend_name@'

      if set_symbol not in compiled
        compiled += set_symbol
        units += [[f'scheme-@set_name@-@token@', family['sources'][isa] + set.get('headers', {}).get(isa, []), set_flags]]
        if 'kernels' in family
          kernel_units += [[f'kernels-@set_name@-@token@', family['kernels'], set_flags]]
        endif
      endif
      if 'kernels' in family
        kernel_rows += f'KR_KERNELS("@set_name@", "@backend_name@", "", @features@, @set_symbol@_kernels)'
      endif

      fastest = set['fastest'].get(backend_name, set['fastest'][isa])
      rows = []
      foreach name, strategy : multipliers
        sources = strategy['sources'].get(ring, strategy['sources'].get(family_name, {}))
        if isa not in sources
          continue
        endif
        unit = '-'.join([name, ring, lender.underscorify()])
        symbol = '_'.join(['kr', ring, lender.underscorify(), name])
        kernels = strategy.get('kernels', {})
        kernels = kernels.get(ring, kernels.get(family_name, []))
        if symbol not in compiled
          compiled += symbol
          flags = all_backend_args[lender] + ring_args[ring]
          units += [[unit, sources[isa], flags]]
          if kernels.length() > 0
            kernel_units += [['kernels-' + unit, kernels, flags]]
          endif
        endif
        if first_of_ring and kernels.length() > 0
          kernel_rows += f'KR_KERNELS("@set_name@", "@backend_name@", "@name@", @features@, @symbol@_kernels)'
        endif
        row = 'KR_IMPLEMENTATION("@0@", "@1@", "@2@", @3@, @4@, @5@_scheme, @6@, kr_common_@7@_@8@, kr_common_@7@_wipe_stack)'.format(
          f'@set_name@/@backend_name@/@name@',
          family_name,
          family['submitted'],
          set['level'],
          features,
          set_symbol,
          symbol,
          backend_name.underscorify(),
          set['hash'],
        )
        rows = name == fastest ? [row] + rows : rows + [row]
      endforeach
      implementation_rows += rows
    endforeach
  endforeach
endforeach
