# Impeller kept its 4x clip stencil across a backdrop filter: github.com/flutter/flutter/issues/137302
# The size is ours.
gpumem_trace: 1
resources:
  samples: {format: rgba8, size: [960, 540], samples: 4, memoryless: true}
  clip:    {format: s8, size: [960, 540], samples: 4}
  screen:  {format: rgba8, size: [960, 540]}
  blurred: {format: rgba8, size: [960, 540]}
frames:
  - commands:
      - pass: before
        color: [{resource: samples, load: clear, store: dont_care, resolve: screen}]
        depth: {resource: clip, load: clear, store: store}
        draws: [{rect: [100, 100, 400, 300], stencil: {test: always, reference: 1, pass: replace}}]
      - pass: filter
        color: [{resource: blurred, load: dont_care, store: store}]
        draws: [{fullscreen: true, textures: [{resource: screen, radius: 4}]}]
      - pass: after
        color: [{resource: samples, load: clear, store: dont_care, resolve: screen}]
        depth: {resource: clip, load: load, store: dont_care}
        draws: [{fullscreen: true, textures: [blurred], stencil: {test: equal, reference: 1}}]
      - {present: screen}
