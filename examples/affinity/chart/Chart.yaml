apiVersion: v2
name: scaler
version: 1.0.0
appVersion: "1.0"
