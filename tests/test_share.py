from pan_detector.model.folder import open_folder


def test_training_counts_each_left_out_text_once(tiny_model):
    for head in open_folder(tiny_model)[0].heads.values():
        counted = sum(sum(map(sum, own)) for own in head.histograms.human.values())
        assert counted == sum(t.humans for t in head.thresholds if t.fpr == 0.01 and t.thorough) > 0
        assert head.histograms.machine
