aliases:
  InCents: { for: MySum, parameter: "100" }
