<orders><order><price>31.25</price><symbol>BRK</symbol><comment>at the open</comment></order><order><price>8.60</price><symbol>KVN</symbol><comment>good for the day</comment></order></orders>
