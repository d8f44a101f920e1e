//go:build js && !clinchtools

package main

import "github.com/clinch-rules/clinch/interpreter/service"

func methods() []service.Method { return service.PlayMethods() }
