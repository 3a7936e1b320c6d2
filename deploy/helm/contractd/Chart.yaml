apiVersion: v2
name: contractd
description: Data quality monitoring that checks data contracts on a schedule and alerts their owners.
type: application
version: 0.2.0
appVersion: "0.2.0"
# git-sync runs as a native sidecar.
kubeVersion: ">=1.29.0-0"
keywords: [data-contract, data-quality, monitoring, odcs]
