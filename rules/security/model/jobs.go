package model

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
)

// Job is a library's way to run a method of the project's class later, or on another thread.
type Job struct {
	// Starters are the library's methods that start it, and Runner the method that then runs.
	Starters []string
	Runner   string
	// Base, if set, is a class or an interface that the job must name. Any library that is given it may then run it.
	Base string
	// ToConstructor says that the starter's arguments make the object. Otherwise the runner gets them.
	ToConstructor bool
}

// Jobs holds those of Active Job, Sidekiq, Laravel, and the threads of Java and Python.
var Jobs = []Job{
	{Starters: []string{"perform_later", "perform_now", "perform_async"}, Runner: "perform"},
	{Starters: []string{"dispatch", "dispatchSync", "dispatchNow"}, Runner: "handle", ToConstructor: true},
	{Starters: []string{"start"}, Runner: "run", Base: "Thread"},
	{Runner: "run", Base: "Runnable"},
	{Runner: "call", Base: "Callable"},
}

// Fits reports whether a class names the job's base, if it needs one.
func (j Job) Fits(class *ir.Class) bool { return j.Base == "" || class.NamesBase(j.Base) }

// MayRunAsJob reports whether a method can be run by code that names only its class.
func MayRunAsJob(method *ir.Function) bool {
	return method.Class != nil && slices.ContainsFunc(Jobs, func(job Job) bool {
		return job.Runner == method.Name && job.Fits(method.Class)
	})
}
