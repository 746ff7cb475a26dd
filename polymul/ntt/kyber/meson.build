ntt_kyber_sources = {}
foreach isa : kyber_domain_sources.keys()
  ntt_kyber_sources += {isa: files('multiplier.c', f'base_@isa@.c')}
endforeach
ntt_kyber_kernels = files('kernels.c')
