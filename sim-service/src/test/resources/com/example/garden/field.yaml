modules: [growth]
