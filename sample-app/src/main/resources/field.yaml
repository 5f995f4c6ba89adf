tickRate: 1
modules: [growth]
resources: {rain: 0.5}
