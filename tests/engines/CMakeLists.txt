starling_add_subfolders()
