# Filament gave real memory to samples that never leave their pass: github.com/google/filament/pull/8021
gpumem_trace: 1
resources:
  samples: {format: r11g11b10f, size: [1008, 1920], samples: 4}
  screen:  {format: r11g11b10f, size: [1008, 1920]}
frames:
  - commands:
      - pass: scene
        color: [{resource: samples, load: clear, store: dont_care, resolve: screen}]
        draws: [{triangles: 5000, coverage: 0.1}]
      - {present: screen}
