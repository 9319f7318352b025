# BROKEN. three.js r138 invalidated depth that a later pass samples: github.com/mrdoob/three.js/issues/23604
gpumem_trace: 1
resources:
  samples: {format: rgba8, size: [960, 540], samples: 4, memoryless: true}
  depth:   {format: d24s8, size: [960, 540], samples: 4}
  color:   {format: rgba8, size: [960, 540]}
  screen:  {format: rgba8, size: [960, 540]}
frames:
  - commands:
      - pass: scene
        color: [{resource: samples, load: clear, store: dont_care, resolve: color}]
        depth: {resource: depth, load: clear, store: dont_care, stencil_store: dont_care}
        draws: [{triangles: 100}]
      - {pass: fog, color: [{resource: screen, load: dont_care}], draws: [{fullscreen: true, textures: [color, depth]}]}
      - {present: screen}
