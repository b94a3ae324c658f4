 asl.w d1
