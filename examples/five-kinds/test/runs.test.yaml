app: ../runs.siddhi
tests:
  - name: a run is reported after five quiet seconds
    steps:
      - send:
          Trades: [{ ticker: IBM, price: 10, volume: 1 }, { ticker: IBM, price: 11, volume: 1 }]
      - wait: 4 sec
        expect: { Settled: [] }
      - wait: 1 sec
        expect:
          Settled: [{ symbol: IBM, prices: 2, worth: 21, burst: 2 }]
