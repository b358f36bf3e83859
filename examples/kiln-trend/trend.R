# `minute` and `celsius` are vectors, with a value for each reading of the batch.
fit <- lm(celsius ~ minute)
perMinute <- round(coef(fit)[["minute"]], 2)
forecast <- round(predict(fit, data.frame(minute = max(minute) + 30)))
