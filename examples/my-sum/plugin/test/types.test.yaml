text: |
  define stream In (string string, byte byte, short short, int int, long long,
                    float float, double double, date date, timestamp timestamp, object object);
  from In#window.lengthBatch(3)
  select MySum(string) as string, MySum(byte) as byte, MySum(short) as short, MySum(int) as int, MySum(long) as long,
         MySum(float) as float, MySum(double) as double, MySum(date) as date, MySum(timestamp) as timestamp,
         MySum(object) as object
  insert into Out;
tests:
  - name: ten types
    steps:
      - send:
          In:
            - {
                string: "10",
                byte: 10,
                short: 10,
                int: 10,
                long: 10,
                float: 10,
                double: 10,
                object: 10,
                timestamp: "1970-01-01T00:00:00.010Z",
                date: 1970-01-11,
              }
            - {
                string: "15",
                byte: 15,
                short: 15,
                int: 15,
                long: 15,
                float: 15,
                double: 15,
                object: "15",
                timestamp: "1970-01-01T00:00:00.015Z",
                date: 1970-01-16,
              }
            - {
                string: "5",
                byte: 5,
                short: 5,
                int: 5,
                long: 5,
                float: 5,
                double: 5,
                object: 5,
                timestamp: "1970-01-01T00:00:00.005Z",
                date: 1970-01-06,
              }
        expect:
          # Thirty days, in milliseconds.
          Out:
            {
              string: 30,
              byte: 30,
              short: 30,
              int: 30,
              long: 30,
              float: 30,
              double: 30,
              object: 30,
              timestamp: 30,
              date: 2592000000,
            }
  - name: text that is no number
    steps:
      - send:
          In: [{ string: "10" }, { string: n/a }, { string: "5" }]
        errors: ['string is no number: "n/a"']
        expect:
          Out: { string: 15 }
