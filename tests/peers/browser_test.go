//go:build peers

package peers

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// stepLimit only ends a test that has already failed.
const stepLimit = time.Minute

// browser is a person at Chromium. It finds controls by the words on them.
type browser struct{ ctx context.Context }

type gesture = chromedp.Action[chromedp.Void]

// startBrowser fails the test if a page writes an error to the console.
func startBrowser(t *testing.T) *browser {
	t.Helper()
	binary, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("the browser tests need Chromium: %v", err)
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(binary), chromedp.WindowSize(1440, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	}
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("start Chromium: %v", err)
	}

	listening, stopListening := context.WithCancel(ctx)
	messages, heard := chromedp.Console(listening), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.Type == chromedp.ConsoleError || message.IsException() {
				t.Errorf("the browser's console: %s (%s)", message.Text, message.URL)
			}
		}
	}()
	t.Cleanup(func() {
		stopListening()
		<-heard
	})
	return &browser{ctx}
}

func (b *browser) setPassword(t *testing.T, link, password string) {
	t.Helper()
	b.load(t, chromedp.Navigate(link))
	b.load(t, fill("Password", password), press("Set password and sign in"))
	b.see(t, "Sign out")
}

func (b *browser) connectBluesky(t *testing.T, panelURL, accountName, server, handle, appPassword string) {
	t.Helper()
	b.load(t, chromedp.Navigate(panelURL))
	b.load(t, press("Accounts"))
	b.load(t, press(accountName))
	b.load(t, fill("Handle", handle), fill("App password", appPassword), fill("Server (optional)", server), press("Connect"))
	b.see(t, "The account is connected.")
}

// approve sends the post at once, also where the agent suggested a time.
func (b *browser) approve(t *testing.T, approvalURL string) {
	t.Helper()
	b.load(t, chromedp.Navigate(approvalURL))
	b.load(t, chromedp.Click(`//button[normalize-space()="Approve" or normalize-space()="Approve now"]`))
}

// editAndApprove replaces the text, or the first part of a thread.
func (b *browser) editAndApprove(t *testing.T, approvalURL, text string) {
	t.Helper()
	b.load(t, chromedp.Navigate(approvalURL))
	b.load(t, press("Edit"))
	b.load(t, typeOver(`(//textarea)[1]`, text), press("Save and approve"))
}

// reject takes a reason as the tools spell it, such as wrong_tone.
func (b *browser) reject(t *testing.T, approvalURL, reason, note string) {
	t.Helper()
	b.load(t, chromedp.Navigate(approvalURL))
	choose := chromedp.Click(fmt.Sprintf(`//label[input[@name="reason" and @value=%q]]`, reason))
	b.load(t, press("Reject"), choose, fill("Note (optional)", note), press("Reject this post"))
	b.see(t, "Rejected as")
}

// load makes gestures that lead to another page, which must not be a refusal.
func (b *browser) load(t *testing.T, gestures ...gesture) {
	t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, stepLimit)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, gestures...)
	if err != nil {
		t.Fatalf("%v, on a page that reads:\n%s", err, b.pageText())
	}
	if response.Status != http.StatusOK {
		t.Fatalf("%s gave %v:\n%s", response.URL, response.Status, b.pageText())
	}
}

func (b *browser) see(t *testing.T, words string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, stepLimit)
	defer cancel()
	if err := chromedp.Do(ctx, chromedp.WaitVisible(fmt.Sprintf(`//body//*[text()[contains(., %q)]]`, words))); err != nil {
		t.Fatalf("%q is not on the page (%v):\n%s", words, err, b.pageText())
	}
}

func (b *browser) pageText() string {
	ctx, cancel := context.WithTimeout(b.ctx, stepLimit)
	defer cancel()
	text, err := chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.innerText"))
	if err != nil {
		return err.Error()
	}
	return text
}

func press(words string) gesture {
	return chromedp.Click(fmt.Sprintf(`(//*[self::button or self::a or self::summary][normalize-space()=%q])[1]`, words))
}

func fill(label, text string) gesture {
	return typeOver(fmt.Sprintf(`//*[@id=(//label[normalize-space()=%q])[1]/@for]`, label), text)
}

func typeOver(control, text string) gesture {
	selectAll := chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		// The keys for this differ between systems.
		_, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("document.activeElement.select(), true"))
		return err
	})
	return chromedp.Steps(chromedp.Click(control), selectAll, chromedp.KeyEvent("\b"+text))
}
