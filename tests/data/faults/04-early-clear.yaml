# three.js cleared the eye buffer, drew another target, and came back: github.com/mrdoob/three.js/pull/28118
# Each side is a quarter of the report's.
gpumem_trace: 1
resources:
  eye:          {format: rgba8, size: [840, 440], samples: 4}
  depth:        {format: d24, size: [840, 440], samples: 4}
  screen:       {format: rgba8, size: [840, 440]}
  samples:      {format: rgba16f, size: [420, 440], samples: 4, memoryless: true}
  transmission: {format: rgba16f, size: [420, 440]}
frames:
  - commands:
      - pass: early clear
        color: [{resource: eye, load: clear, store: store}]
        depth: {resource: depth, load: clear, store: store}
      - pass: transmission
        color: [{resource: samples, load: clear, store: dont_care, resolve: transmission}]
        draws: [{triangles: 1000, coverage: 0.7}]
      - pass: scene
        color: [{resource: eye, load: load, store: dont_care, resolve: screen}]
        depth: {resource: depth, load: load, store: dont_care}
        draws: [{triangles: 1000, coverage: 0.7, textures: [transmission]}]
      - {present: screen}
