; A loop that writes nothing keeps what its pointer leads to in a phi.
; The wrong twins are in scans-wrong.ll.



; EXPECT: correct
define i8 @src_reloaded(ptr %s) {
entry:
  %first = load i8, ptr %s
  br label %loop
loop:
  %c = phi i8 [ %first, %entry ], [ %d, %more ]
  %p = phi ptr [ %s, %entry ], [ %q, %more ]
  %blank = icmp eq i8 %c, 32
  br i1 %blank, label %more, label %done
more:
  %q = getelementptr inbounds i8, ptr %p, i64 1
  %d = load i8, ptr %q
  br label %loop
done:
  %at = phi ptr [ %p, %loop ]
  %last = load i8, ptr %at
  ret i8 %last
}

define i8 @tgt_reloaded(ptr %s) {
entry:
  %first = load i8, ptr %s
  br label %loop
loop:
  %c = phi i8 [ %first, %entry ], [ %d, %more ]
  %p = phi ptr [ %s, %entry ], [ %q, %more ]
  %blank = icmp eq i8 %c, 32
  br i1 %blank, label %more, label %done
more:
  %q = getelementptr inbounds i8, ptr %p, i64 1
  %d = load i8, ptr %q
  br label %loop
done:
  ret i8 %c
}
