app: ../quotes.siddhi
tests:
  - name: a match leaves with its row
    steps:
      - send:
          Quotes: [{ symbol: ibm }, { symbol: dell }, { symbol: dell }, { symbol: dell }]
        expect:
          Out: [{ recentIbm: 1 }, { recentIbm: 1 }, { recentIbm: 1 }, { recentIbm: 0 }]
