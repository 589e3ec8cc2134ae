package main

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
)

const (
	deliveriesPerSecond = 200
	burstRequests       = 200
	burstDeliveries     = 1000
	burstRounds         = 3
)

func init() {
	register(suite{
		name: "webhook", optIn: true, run: onEachSize(timeWebhook),
		summary: "the service's answer time, push to comment, reviews a second and memory (inputs: small, large)",
	})
}

func timeWebhook(p project) error {
	return p.onStage(func(s *stage) {
		fake := s.host(p)
		service := s.serve(fake, "")
		fmt.Printf("\n### Webhook service on SQLite: %s, sharing the cores with a fake GitHub\n\n", p.name)

		ref := forge.Ref{Repo: forgetest.Repo, Number: 1}
		var waits []time.Duration
		for serial := range min(p.runs, 20) + 1 {
			head := s.pushIssue(p, fake, 2, serial)
			fake.SetHead(ref, head)
			pushed := time.Now()
			fake.Pushed(webhookSecret, ref, head).Send(service.url)
			for len(fake.View(ref).Threads) <= serial {
				if time.Since(pushed) > 10*time.Minute {
					s.Fatalf("push %d to %s got no comment", serial+1, p.name)
				}
				time.Sleep(2 * time.Millisecond)
			}
			waits = append(waits, time.Since(pushed))
			if service.awaitIdle(); serial == 0 {
				fmt.Printf("Idle after %s, with the first scan of the default branch, in %d MB.\n",
					brief(time.Since(pushed)), service.residentMB())
			}
		}
		fmt.Printf("Push to comment: %s with the first clone; then %s at the median and %s at worst.\n\n",
			brief(waits[0]), brief(percentile(waits[1:], 50)), brief(percentile(waits[1:], 100)))

		s.must(p.git("push", "-q", fake.GitDir(forgetest.Repo), "HEAD:refs/heads/main"))
		fmt.Printf("| Burst of %d deliveries at %d a second | Median answer | 99%% | Worst | Reviews a second | "+
			"Resident memory |\n|---|--:|--:|--:|--:|--:|\n",
			burstDeliveries, deliveriesPerSecond)
		for round := range burstRounds {
			timeBurst(service, p, round)
		}
	})
}

// timeBurst pushes a new commit to each of many requests, and times the answers while their reviews run.
func timeBurst(service *instance, p project, round int) {
	fake := service.fake
	heads := service.importCommits(forgetest.Repo, burstRequests, func(number int) string {
		return halting(1000*(round+1) + number)
	})
	reviewed, started := service.metric("vetdiff_reviews_total"), time.Now()
	answers, refused := make([]time.Duration, burstDeliveries), make([]bool, burstDeliveries)
	var sending sync.WaitGroup
	for i := range burstDeliveries {
		ref, head := forge.Ref{Repo: forgetest.Repo, Number: 2 + i%burstRequests}, heads[i%burstRequests]
		if i < burstRequests {
			fake.SetHead(ref, head)
		}
		delivery := fake.Pushed(webhookSecret, ref, head)
		time.Sleep(time.Until(started.Add(time.Duration(i) * time.Second / deliveriesPerSecond)))
		sending.Go(func() {
			sent := time.Now()
			refused[i] = delivery.Send(service.url) != http.StatusAccepted
			answers[i] = time.Since(sent)
		})
	}
	sending.Wait()
	service.awaitIdle()
	took, reviews := time.Since(started), service.metric("vetdiff_reviews_total")-reviewed
	if slices.Contains(refused, true) || reviews != burstRequests {
		service.Fatalf("%.0f reviews of %d requests in %s; a delivery was refused: %t", reviews, burstRequests, p.name,
			slices.Contains(refused, true))
	}
	fmt.Printf("| round %d, %d requests | %s | %s | %s | %.1f | %d MB |\n", round+1, burstRequests,
		brief(percentile(answers, 50)),
		brief(percentile(answers, 99)), brief(percentile(answers, 100)), reviews/took.Seconds(), service.residentMB())
}

func percentile(times []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)-1)*percent/100]
}
