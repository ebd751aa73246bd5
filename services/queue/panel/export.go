package panel

import (
	"errors"
	"mime"
	"net/http"
	"time"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/export"
	"github.com/pendra/pendra/services/queue/review"
)

const (
	// exportsAtOnce leaves most of the database's connections to the publisher and the pages.
	exportsAtOnce = 2
	// timeForABatch ends the export of a reader who has stopped reading.
	timeForABatch = time.Minute
)

// exporter has a place in turns for each export that is running.
type exporter struct {
	*panel
	turns chan struct{}
}

func (e exporter) csv(v *visit) error {
	sheet := export.Sheet{Language: languageOf(v.ctx()), Zone: v.TimeZone}
	switch separator := v.query("separator"); separator {
	case "":
		sheet.Semicolons = sheet.Language == say.Turkish
	case "comma", "semicolon":
		sheet.Semicolons = separator == "semicolon"
	default:
		return refusal.New(refusal.InvalidParameter, "separator", "The separator is either comma or semicolon.")
	}
	return e.send(v, "csv", "text/csv; charset=utf-8", export.CSV(v.w, sheet))
}

func (e exporter) json(v *visit) error {
	return e.send(v, "json", "application/json", export.JSON(v.w))
}

func (e exporter) send(v *visit, extension, contentType string, file export.File) error {
	all, err := e.Accounts.List(v.ctx(), v.Team)
	if err != nil {
		return err
	}
	filter, err := v.askedHistory(all)
	if err != nil {
		return err
	}
	select {
	case e.turns <- struct{}{}:
		defer func() { <-e.turns }()
	case <-time.After(timeForABatch):
		return refusal.New(refusal.RateLimited, "", "Other exports are still running. Try again in a few minutes.")
	case <-v.ctx().Done():
		return v.ctx().Err()
	}

	control, begun := http.NewResponseController(v.w), false
	err = e.Review.EachBatch(v.ctx(), filter, func(batch []review.Record) error {
		if !begun {
			name := "pendra-history-" + time.Now().In(v.TimeZone).Format(time.DateOnly) + "." + extension
			v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
			v.w.Header().Set("Content-Type", contentType)
			begun = true
		}
		return errors.Join(control.SetWriteDeadline(time.Now().Add(timeForABatch)), file.Add(batch))
	})
	if err == nil {
		err = file.Finish()
	}
	if err == nil || !begun {
		return err
	}
	if v.ctx().Err() == nil {
		v.log.ErrorContext(v.ctx(), "an export was broken off", "error", err)
	}
	// A browser calls a download failed if it ends unannounced. A proxy may hide that, so the file says it too.
	file.Abandon()
	_ = control.Flush()
	panic(http.ErrAbortHandler)
}
